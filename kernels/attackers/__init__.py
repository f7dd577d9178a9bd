"""One attacker a module. Each turns a release into n × C scores; registry.py lists them."""
