"""Grade a class. A submission passes through these modules in order:

intake, files       from an LMS download to submitted/, and from there into memory
masters             what the instructor's notebooks ask, and the keys that judge it
matching, rebuild   which file is which notebook, and a sound copy of it
execute, verdicts   run that copy in a session, and judge what comes back
sandbox, mounts     start sessions; session.py limits them, and inside/ is what runs there
gradebook, records  save the scores for nbgrader, and the reasons for our own pages

batch.py drives them, and pool.py shares the work among cores or machines.
"""
