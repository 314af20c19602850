// Usage: laptop.ts MAIN_FOLDER SETTINGS. Keeps the host `devbox` connected, as the desktop does, in a process that can
// sleep. It sends each message of its parent there as a prompt, and tells the parent what it knows of that host.
import { createFleet } from '#main/client/routing/fleet.ts'
import { bundleAt } from '#main/system/bundle.ts'
import { pathsFor } from '#main/system/paths.ts'

const [main, settings] = process.argv.slice(2)
const fleet = createFleet({
  data: pathsFor().data,
  bundle: bundleAt(main),
  environment: async () => ({ PATH: '/usr/bin:/bin', HOME: process.env.HOME }),
  timing: { silenceMs: 4000 },
})
const tell = () => process.send({ now: Date.now(), host: fleet.views()[0], sessions: fleet.sessions.list() })
fleet.onViews(tell)
fleet.sessions.onChange(tell)
await fleet.setHosts({ devbox: JSON.parse(settings) })
process.on('message', (prompt) => void fleet.get('devbox').messages.send(prompt))
