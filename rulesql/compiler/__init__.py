"""A request in, a Plan of named SQL steps out. Statistics may change the cost, never the answer."""
