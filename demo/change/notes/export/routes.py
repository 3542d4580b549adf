from notes.export import job
from notes.export.progress import Progress

RUNNING = {}


def start_export(user, notebook, extension):
    user.require_access(notebook)
    RUNNING[user.id] = Progress(notebook.size)
    user.queue.add(job.run, notebook, extension, user.server, RUNNING[user.id])
    return "Export started"


def export_status(user):
    return f"{RUNNING[user.id].percent()}% exported"
