"""What pages are made of: cells, controls, pickers and answers."""
