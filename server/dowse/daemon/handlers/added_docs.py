"""Adding and removing docs that no package ships."""

from dowse.api.arguments import AddLibrary, Json, RemoveLibrary
from dowse.core.text import counted
from dowse.daemon.call import Call
from dowse.daemon.handlers.libraries import describe
from dowse.sources.libraries import added


def add_library(call: Call, arguments: AddLibrary) -> Json:
    library, files, skipped = added.add(arguments.name, call.access.locate(arguments.folder), arguments.version)
    if skipped:
        call.notes.append(f"Left out: {counted(skipped, 'file')} that may not be indexed, such as links or huge ones.")
    return call.reply([describe(library) | {"files": files}])


def remove_library(call: Call, arguments: RemoveLibrary) -> Json:
    removed = added.remove(arguments.name, arguments.version)
    for library in removed:
        call.engine.libraries.drop(library.id)
    return call.reply(list(map(describe, removed)))
