// Builds the installers of the system that it runs on. See docs/install.md.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { ensureBuild } from './lib/build.js'
import { outFolder } from './lib/paths.js'
import { prepareElectron } from './lib/prepare.js'
import { runtimeVersion } from './lib/runtime.js'
import { report, runScript, SetupError } from './lib/script.js'
import { isOnPath } from './lib/system.js'
import { builderConfig } from './packaging/config.js'
import { appImageFolder, makeDeb, makeTarball, normaliseModes } from './packaging/linux.js'
import { packagingRequest } from './packaging/request.js'
import { stageApp } from './packaging/stage.js'

/**
 * @typedef {ReturnType<typeof packagingRequest>} Request
 * @typedef {(targets: string[], prepackaged?: string) => Promise<string[]>} Pack Resolves to the files that it made.
 */

const { platform } = process

/** @param {string} electron */
function runtimeToPack(electron) {
  // A Mac needs the runtime of both architectures, which electron-builder downloads.
  return { version: runtimeVersion(electron), dist: platform === 'darwin' ? undefined : path.dirname(electron) }
}

/**
 * @param {Pack} pack
 * @param {Request} request
 * @param {string} scratch
 */
async function packLinux(pack, { targets, maySkip, output, fast }, scratch) {
  await pack(['dir'])
  const { arch } = process
  const unpacked = path.join(output, arch === 'x64' ? 'linux-unpacked' : `linux-${arch}-unpacked`)
  normaliseModes(unpacked)
  const build = { unpacked, output, scratch, arch, fast }
  /** @param {string} problem */
  const skip = (problem) => {
    if (!maySkip) throw new SetupError(problem)
    report(`Skipped: ${problem}`)
    return []
  }

  const made = [unpacked]
  if (targets.includes('deb')) {
    made.push(...(isOnPath('dpkg-deb') ? [await makeDeb(build)] : skip('The .deb needs dpkg-deb. Install dpkg.')))
  }
  if (targets.includes('tar.gz')) made.push(await makeTarball(build))
  if (targets.includes('appimage')) {
    const advice = 'Its tools are downloaded on first use: check the network, or set APPIMAGE_TOOLS_PATH.'
    const images = await pack(['appimage'], appImageFolder(build)).catch((error) =>
      skip(`The AppImage could not be made (${error.message.split('\n')[0]}). ${advice}`),
    )
    made.push(...images)
  }
  return made
}

await runScript(async () => {
  const request = packagingRequest(process.argv.slice(2))
  // A workflow passes a secret that is not set as an empty variable, which electron-builder would take for a path.
  for (const name of ['CSC_LINK', 'WIN_CSC_LINK']) if (process.env[name] === '') delete process.env[name]
  const out = outFolder()
  const runtime = runtimeToPack(await prepareElectron())
  await ensureBuild(out)
  // Imported late: set-up may only just have installed it.
  const { archFromString, build, Platform } = await import('electron-builder')

  const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'signalbox-package-')))
  try {
    for (const arch of platform === 'darwin' ? ['arm64', 'x64'] : [process.arch]) {
      const projectDir = path.join(scratch, arch)
      await stageApp(projectDir, { out, platform, arch })
      /** @type {Pack} */
      const pack = (targets, prepackaged) =>
        build({
          projectDir,
          prepackaged,
          targets: Platform.current().createTarget(targets, archFromString(arch)),
          publish: 'never',
          config: builderConfig({ ...request, runtime }),
        })
      const made = platform === 'linux' ? await packLinux(pack, request, scratch) : await pack(request.targets)
      for (const file of made) report(`Made ${file}, on Electron ${runtime.version}`)
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
})
