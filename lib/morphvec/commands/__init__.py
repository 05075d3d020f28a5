"""What runs around the notebooks: the `morphvec` command and its parts."""
