"""Association rules from Rule Schemas, counted in SQL where the data lives."""
