// npm runs this before it packs the project: for `npm pack`, and in its own clone when it installs from a git URL.
import { writeFileSync } from 'node:fs'
import path from 'node:path'
import { ensureBuild } from './lib/build.js'
import { ensureDependencies } from './lib/dependencies.js'
import { outFolder, ROOT } from './lib/paths.js'
import { runScript, SetupError } from './lib/script.js'
import { NOTICES_FILE, thirdPartyNotices } from './packaging/notices.js'

await runScript(async () => {
  const { npm_command: command, npm_config_local_prefix: project, npm_config_global: global } = process.env
  // It also runs after every install in a checkout, where each command builds for itself.
  if (project === ROOT && global !== 'true' && command !== 'pack' && command !== 'publish') return
  // npm would report success, and leave a link to the clone that it is about to delete.
  if (
    global === 'true' &&
    path.basename(ROOT).startsWith('git-clone') &&
    process.env.npm_config_install_links !== 'true'
  ) {
    throw new SetupError('npm cannot install this globally from git without --install-links. Add that and try again.')
  }

  const out = outFolder({})
  await ensureDependencies()
  await ensureBuild(out)
  writeFileSync(path.join(out, NOTICES_FILE), thirdPartyNotices())
})
