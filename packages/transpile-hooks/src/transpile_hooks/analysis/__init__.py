"""What can be proved about a whole program, for the back end to specialise on."""
