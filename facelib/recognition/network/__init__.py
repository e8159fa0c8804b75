"""The method `network`: a 2D identity network, assisted by the 3D fit, as Kittler et al. assist LDA."""
