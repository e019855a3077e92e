"""The whole-program optimiser; `pipeline` lists its passes."""
