worker-died = The worker process died, most likely at its memory cap of { $megabytes } MB. Try once more; if it happens again, ask for less at once.
own-fault = The server met a fault of its own, which it has logged. Try another table or a simpler call.
bad-arguments = { $problems } { $tool } takes { $takes }.
beyond-the-budget = The work needs more memory than this server has (BERLIN_MCP_MEMORY_MB is { $megabytes }). Ask for less at once, such as fewer years, columns or rows.
