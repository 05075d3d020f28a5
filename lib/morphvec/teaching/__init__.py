"""For a class: exercise checkers, pictures to explore, handouts, a site and a data folder."""
