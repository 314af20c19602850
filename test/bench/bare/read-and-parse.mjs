// Prints the milliseconds that it takes to read a file and parse each of its lines.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

const start = performance.now()
for await (const line of createInterface(createReadStream(process.argv[2]))) JSON.parse(line)
console.log(String(performance.now() - start))
