// A toy agent: it lists the folder, and says your message back. Put your own program's command in addon.json.
import { readdirSync } from 'node:fs'
import { createInterface } from 'node:readline'

/** @param {object} event */
const print = (event) => console.log(JSON.stringify(event))

// With "framing": "json", each line is one whole message.
for await (const line of createInterface({ input: process.stdin })) {
  const { text } = JSON.parse(line)
  const names = readdirSync('.')
  print({ event: 'listed', names })
  print({ event: 'said', text: `This folder has ${names.length} entries. You said:\n\n${text}` })
  print({ event: 'done', tokens: text.split(/\s+/).length })
}
