// What installing a package needs: the managers' caches, and the registries that the user has set them to use. A
// project's own files are not read, since the agent could name any site there.
import { readFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { matchesSite, siteOfAddress } from '#core/sandbox/sites.ts'
import { decodeLeniently } from '../../../system/files/text-file.ts'
import type { Environment } from '../../processes/environment.ts'
import { findExecutable } from '../../processes/executable.ts'

interface Manager {
  /** Its caches are made only if one of these is installed. */
  programs: string[]
  caches: string[]
  /** The user's settings, and the variables that outrank them. */
  files: string[]
  variables: RegExp
  /** Fits a line of those that names a registry. */
  registryLine: RegExp
  /** Fits one that takes the place of the usual registry. */
  replacingLine: RegExp
  usualSites: string[]
}

function managersOf(env: Environment, home: string): Manager[] {
  const inHome = (path: string) => join(home, path)
  const cache = env.XDG_CACHE_HOME || inHome(process.platform === 'darwin' ? 'Library/Caches' : '.cache')
  const config = env.XDG_CONFIG_HOME || inHome('.config')
  const data = env.XDG_DATA_HOME || inHome('.local/share')
  const cargo = env.CARGO_HOME || inHome('.cargo')
  const goPath = env.GOPATH?.split(':')[0] || inHome('go')
  const gradle = env.GRADLE_USER_HOME || inHome('.gradle')
  return [
    {
      programs: ['npm'],
      caches: [
        env.npm_config_cache || env.NPM_CONFIG_CACHE || inHome('.npm'),
        join(cache, 'node-gyp'),
        join(cache, 'node'),
      ],
      files: [env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || inHome('.npmrc'), join(config, 'pnpm/rc')],
      variables: /^(p?npm_config_.*|corepack_npm_)registry$/i,
      registryLine: /registry\s*=/i,
      replacingLine: /^(npm_config_)?registry\s*=/i,
      usualSites: ['*.npmjs.org'],
    },
    {
      programs: ['pnpm', 'yarn', 'bun'],
      caches: [
        join(env.PNPM_HOME || join(data, 'pnpm'), 'store'),
        join(cache, 'pnpm'),
        join(cache, 'yarn'),
        inHome('.yarn/berry'),
        inHome('.bun/install/cache'),
      ],
      files: [inHome('.yarnrc'), inHome('.yarnrc.yml'), inHome('.bunfig.toml')],
      variables: /^(yarn_(npm_)?registry(_server)?|bun_config_registry)$/i,
      registryLine: /registry/i,
      replacingLine: /^(registry|npmRegistryServer|yarn_)/i,
      usualSites: ['*.yarnpkg.com'],
    },
    {
      programs: ['pip', 'pip3', 'uv', 'poetry'],
      caches: [env.PIP_CACHE_DIR || join(cache, 'pip'), env.UV_CACHE_DIR || join(cache, 'uv'), join(cache, 'pypoetry')],
      files: [
        env.PIP_CONFIG_FILE || join(config, 'pip/pip.conf'),
        inHome('.pip/pip.conf'),
        '/etc/pip.conf',
        join(config, 'uv/uv.toml'),
      ],
      variables: /^(PIP|UV)_.*INDEX(_URL)?$/,
      registryLine: /index|^url\s*=|^https?:/i,
      replacingLine: /^(index[-_]url|(PIP|UV)_INDEX_URL|UV_DEFAULT_INDEX)\s*[=:]/i,
      usualSites: ['pypi.org', '*.pythonhosted.org'],
    },
    {
      programs: ['cargo'],
      caches: [join(cargo, 'registry'), join(cargo, 'git')],
      files: [join(cargo, 'config.toml')],
      variables: /^CARGO_REGISTRIES_.*_INDEX$/,
      registryLine: /(registry|index)\s*=/i,
      replacingLine: /^replace-with\s*=/,
      usualSites: ['*.crates.io'],
    },
    {
      programs: ['go'],
      caches: [
        env.GOMODCACHE || join(goPath, 'pkg/mod'),
        join(goPath, 'pkg/sumdb'),
        env.GOCACHE || join(cache, 'go-build'),
      ],
      files: [join(config, 'go/env')],
      variables: /^GOPROXY$/,
      registryLine: /^GOPROXY=/,
      replacingLine: /^GOPROXY=/,
      usualSites: ['*.golang.org'],
    },
    {
      programs: ['mvn', 'gradle', 'java'],
      caches: [
        inHome('.m2/repository'),
        inHome('.m2/wrapper'),
        ...['caches', 'wrapper', 'daemon', 'native', '.tmp'].map((name) => join(gradle, name)),
      ],
      files: [inHome('.m2/settings.xml')],
      variables: /^MVNW_REPOURL$/,
      registryLine: /<url>|^MVNW/,
      replacingLine: /<mirrorOf>/,
      usualSites: ['*.maven.apache.org', '*.maven.org', '*.gradle.org'],
    },
    {
      programs: ['bundle'],
      caches: [inHome('.bundle/cache'), join(cache, 'gem')],
      files: [inHome('.gemrc'), inHome('.bundle/config')],
      variables: /^BUNDLE_MIRROR__/,
      registryLine: /^- |^BUNDLE_MIRROR__/,
      replacingLine: /^BUNDLE_MIRROR__/,
      usualSites: ['rubygems.org', '*.rubygems.org'],
    },
  ]
}

const COMMENT = /^(#|;|<!--)/
const ADDRESS = /https?:\/\/[^\s"'<>,|\\]+/gi

/** The trimmed lines of some files, without comments. A file that cannot be read has none. */
export async function linesOf(files: string[]): Promise<string[]> {
  const texts = await Promise.all(files.map((file) => readFile(file).then(decodeLeniently, () => '')))
  const lines = texts.flatMap((text) => text.split(/\r\n?|\n/)).map((line) => line.trim())
  return lines.filter((line) => !COMMENT.test(line))
}

export const sitesIn = (text: string): string[] =>
  (text.match(ADDRESS) ?? []).flatMap((url) => siteOfAddress(url) ?? [])

export interface PackageNeeds {
  caches: string[]
  sites: string[]
}

async function needsOf(manager: Manager, env: Environment, home: string): Promise<PackageNeeds> {
  const variables = Object.entries(env).filter(([name]) => manager.variables.test(name))
  const lines = [...variables.map(([name, value]) => `${name}=${value}`), ...(await linesOf(manager.files))]
  const named = lines.filter((line) => manager.registryLine.test(line)).flatMap(sitesIn)
  const isReplaced = lines.some((line) => manager.replacingLine.test(line))
  // A setting that names the usual registry again still needs the sites that serve its files.
  const namesUsual = named.some((site) => manager.usualSites.some((usual) => matchesSite(usual, site)))
  const sites = isReplaced && !namesUsual ? named : [...named, ...manager.usualSites]

  const found = await Promise.all(manager.programs.map((program) => findExecutable(program, env)))
  if (!found.some(({ ok }) => ok)) return { caches: [], sites }
  const moved = lines.flatMap((line) => /^(?:cache|cache-dir|store-dir)\s*=\s*"?([~/][^"]*)/.exec(line)?.[1] ?? [])
  return { caches: [...manager.caches, ...moved.map((path) => resolve(path.replace(/^~/, () => home)))], sites }
}

export async function findPackageNeeds(env: Environment, home: string): Promise<PackageNeeds> {
  const each = await Promise.all(managersOf(env, home).map((manager) => needsOf(manager, env, home)))
  return { caches: each.flatMap(({ caches }) => caches), sites: each.flatMap(({ sites }) => sites) }
}
