"""Episodes, processes and policies, as people write and save them."""
