worker-died = The worker process died, most likely at its memory cap of { $megabytes } MB. Try once more; if it happens again, ask for less at once.
own-fault = The server met a fault of its own, which it has logged. Try another table or a simpler call.
bad-arguments = { $problems } { $tool } takes { $takes }.
