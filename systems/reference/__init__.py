"""Makes the data of the combustion, climate and grid examples, and IPOPT's answers to them.

Each system's equations are written here a second time, in CasADi, so the answers owe
nothing to pclc.
"""
