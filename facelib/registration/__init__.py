"""From a scan to the head model: a global start, LM-ICP and dense correspondence (Kittler et al., §3.1)."""
