"""One module a tool, imported only in that tool's own process. Each has:

runs(job, variant)   yields the call to time, again and again; what it does between yields is not timed
answer(result)       the call's result as a frame of antecedent, consequent, n11 and covered; not timed
"""
