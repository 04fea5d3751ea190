"""Measures Tez on suites of questions, and keeps the measurements honest."""
