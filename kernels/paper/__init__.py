"""The published experiment: DP-GCN, the two exact removals, and the table of models."""
