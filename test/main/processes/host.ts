// Stands in for the app in tests that kill it: starts one agent and copies its lines to stdout.
import { spawnAgent } from '#main/host/processes/agent-process.ts'

const result = await spawnAgent({
  ...JSON.parse(process.argv[2]),
  onLines(_stream, lines) {
    for (const { text } of lines) {
      if (text.length < 900 || text.startsWith('{')) console.log(text)
      if (text === 'pause') result.value.pause()
    }
  },
  onOverflow() {},
})
if (!result.ok) throw new Error(result.error)
