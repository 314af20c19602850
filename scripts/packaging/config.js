import { rmSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from '../lib/paths.js'
import { NOTICES_FILE } from './notices.js'

/** @param {string} name */
export const resource = (name) => path.join(ROOT, 'resources', name)

/**
 * electron-builder's settings for a staged app. It signs and notarises by itself when the environment has certificates.
 * @param {{ output: string, runtime: { version: string, dist?: string }, fast: boolean }} options
 * @returns {import('electron-builder').Configuration}
 */
export function builderConfig({ output, runtime, fast }, env = process.env) {
  return {
    appId: 'app.signalbox',
    // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in
    artifactName: '${name}-${version}-${os}-${arch}.${ext}',
    directories: { output },
    publish: null,
    electronVersion: runtime.version,
    electronDist: runtime.dist,
    compression: fast ? 'store' : 'normal',
    // node-pty ships N-API binaries, which load in Electron as they are.
    npmRebuild: false,
    files: ['out/**', 'resources/**'],
    // The system and other programs cannot read inside the archive.
    asarUnpack: ['node_modules/node-pty/**', 'node_modules/@esbuild/**', 'out/main/vendor/**', 'resources/**'],
    extraResources: ['LICENSE', NOTICES_FILE],
    // Electron's sample app, which is left in a runtime that electron-builder did not download itself.
    afterExtract: ({ appOutDir }) => rmSync(path.join(appOutDir, 'resources/default_app.asar'), { force: true }),
    electronFuses: {
      // The relay and the command line are this program run as Node.
      runAsNode: true,
      enableNodeOptionsEnvironmentVariable: false,
      enableNodeCliInspectArguments: false,
      onlyLoadAppFromAsar: true,
      enableEmbeddedAsarIntegrityValidation: true,
      grantFileProtocolExtraPrivileges: false,
      resetAdHocDarwinSignature: true,
    },
    // The default runtime needs libfuse2, and its desktop entry turns Chromium's sandbox off.
    toolsets: { appimage: '1.0.3' },
    linux: {
      executableName: 'signalbox-app',
      category: 'Development',
      icon: resource('icons'),
      syncDesktopName: true,
      extraFiles: [
        { from: resource('linux'), to: '.' },
        { from: resource('icons/256x256.png'), to: 'signalbox.png' },
      ],
    },
    mac: {
      category: 'public.app-category.developer-tools',
      icon: resource('icons/1024x1024.png'),
      // Apple silicon runs nothing unsigned, so with no certificate the app is signed ad hoc.
      ...(!env.CSC_LINK && !env.CSC_NAME && { identity: '-' }),
      extraResources: [{ from: resource('macos/signalbox'), to: 'bin/signalbox' }],
    },
    win: {
      icon: resource('icons/1024x1024.png'),
      extraFiles: [{ from: resource('windows/signalbox.cmd'), to: 'bin/signalbox.cmd' }],
      extraResources: [{ from: resource('windows/user-path.ps1'), to: 'user-path.ps1' }],
    },
    nsis: { include: resource('windows/installer.nsh'), differentialPackage: false },
    dmg: { writeUpdateInfo: false },
  }
}
