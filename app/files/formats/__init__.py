"""From the bytes of any format to sheets of cells. Nothing here decides what a column means."""
