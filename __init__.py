"""Friends Who Tell: does a network give away a secret that some of its people kept?"""
