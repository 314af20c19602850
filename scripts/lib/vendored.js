import { chmodSync, cpSync } from 'node:fs'
import path from 'node:path'
import { ROOT } from './paths.js'

const RUNTIME = path.join(ROOT, 'node_modules/@anthropic-ai/sandbox-runtime/vendor')
const FILES = {
  'apply-seccomp-x64': 'seccomp/x64/apply-seccomp',
  'apply-seccomp-arm64': 'seccomp/arm64/apply-seccomp',
  'srt-proxy-agent.jar': 'java-proxy-agent/srt-proxy-agent.jar',
}

/**
 * Copies the sandbox runtime's own programs, which no bundler can take in, to where `vendoredFile` looks for them.
 * @param {string} mainFolder
 */
export function copyVendored(mainFolder) {
  for (const [name, source] of Object.entries(FILES)) {
    const copy = path.join(mainFolder, 'vendor', name)
    cpSync(path.join(RUNTIME, source), copy)
    chmodSync(copy, 0o755)
  }
}
