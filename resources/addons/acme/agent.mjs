// A tiny agent with a protocol of its own. Name a file and it reads it; say anything else and it lists the folder.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { createInterface } from 'node:readline'

function useTool(name, argument, lines) {
  console.log(`BEGIN ${name} ${argument}`)
  for (const line of lines) console.log(`| ${line}`)
  console.log('END')
}

for await (const message of createInterface({ input: process.stdin })) {
  const prompt = JSON.parse(message).text
  const file = prompt.split(/\s+/).find((word) => existsSync(word) && statSync(word).isFile())
  if (file) {
    const lines = readFileSync(file, 'utf8').trimEnd().split('\n')
    useTool('read', file, lines)
    console.log(`SAY \`${file}\` has **${lines.length}** lines.`)
  } else {
    const names = readdirSync('.')
    useTool('glob', '*', names)
    console.log(`SAY This folder has **${names.length}** entries. Name a file, and I will read it.`)
  }
  console.log('DONE')
}
