// Builds the unpacked app for this system into dist/, from the runtime that set-up found.
import { execFileSync } from 'node:child_process'
import path from 'node:path'
import { ensureBuild } from './lib/build.js'
import { outFolder, ROOT } from './lib/paths.js'
import { prepareElectron } from './lib/prepare.js'
import { runScript } from './lib/script.js'

await runScript(async () => {
  const out = outFolder()
  const electron = await prepareElectron()
  await ensureBuild(out)
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const electronVersion = execFileSync(electron, ['-p', 'process.versions.electron'], { env, encoding: 'utf8' }).trim()

  // Imported late: set-up may only just have installed it.
  const { build } = await import('electron-builder')
  await build({
    projectDir: ROOT,
    dir: true,
    publish: 'never',
    config: {
      appId: 'app.signalbox',
      electronVersion,
      electronDist: path.resolve(electron, process.platform === 'darwin' ? '../../../..' : '..'),
      // node-pty ships N-API binaries, which load in Electron as they are.
      npmRebuild: false,
      files: ['package.json', 'resources/**', '!resources/linux', { from: out, to: 'out' }],
      // The system and other programs cannot read inside the archive.
      asarUnpack: ['node_modules/node-pty/**', 'node_modules/@esbuild/**', 'resources/**'],
      electronFuses: {
        // The relay and the command line are this program run as Node.
        runAsNode: true,
        enableNodeOptionsEnvironmentVariable: false,
        enableNodeCliInspectArguments: false,
        onlyLoadAppFromAsar: true,
        grantFileProtocolExtraPrivileges: false,
        resetAdHocDarwinSignature: true,
      },
      linux: {
        executableName: 'signalbox-app',
        category: 'Development',
        extraFiles: [{ from: 'resources/linux/signalbox', to: 'signalbox' }],
      },
    },
  })
  return 0
})
