// A plain command that builds a spec by running the shell lines in it: those after `build:`, or after `repair:` when it
// is told of a failed check, or after `settle:` when it is the conflict agent.
import { execSync } from 'node:child_process'
import { once } from 'node:events'

const prompt = String(await once(process.stdin, 'data'))
const task = /stopped on conflicts/.test(prompt) ? 'settle' : /Fix the cause|reviewed/.test(prompt) ? 'repair' : 'build'
for (const [, line] of prompt.matchAll(new RegExp(`^${task}: (.*)`, 'gm')))
  execSync(line, { env: { ...process.env, PROMPT: prompt }, stdio: ['ignore', 'inherit', 'inherit'] })
process.exit(0)
