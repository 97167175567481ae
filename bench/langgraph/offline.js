// Imported first. LangChain reads these variables to send traces to LangSmith, and to log on standard output.
for (const name of Object.keys(process.env)) if (/^LANG(SMITH|CHAIN|GRAPH)_/i.test(name)) delete process.env[name]
