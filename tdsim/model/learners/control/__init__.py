"""The algorithms that find the best policy. In these, A[t] stands for the pair of S_t and A_t."""
