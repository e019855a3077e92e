"""The plugins that come with the compiler. None is on unless it is asked for."""
