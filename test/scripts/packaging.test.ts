import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { builderConfig } from '../../scripts/packaging/config.js'
import { thirdPartyNotices } from '../../scripts/packaging/notices.js'
import { packagingRequest } from '../../scripts/packaging/request.js'
import { scratchFolder } from '../support/scratch.ts'

describe('npm run package', () => {
  test.each([
    ['linux', ['deb', 'tar.gz', 'appimage']],
    ['darwin', ['dmg']],
    ['win32', ['nsis']],
  ])('on %s makes %j, as far as it has their tools', (platform, targets) => {
    expect(packagingRequest([], platform)).toMatchObject({ targets, maySkip: true, fast: false })
  })

  test('must make a target that is named, in any case', () => {
    expect(packagingRequest(['AppImage', '--fast'], 'linux')).toMatchObject({
      targets: ['appimage'],
      maySkip: false,
      fast: true,
    })
  })

  test.each([
    [['dmg'], 'linux', /cannot make “dmg”.*Usage/s],
    [['--quick'], 'linux', /--quick.*Usage/s],
    [[], 'freebsd', /no installer for freebsd/],
  ])('refuses %j on %s', (args, platform, message) => {
    expect(() => packagingRequest(args, platform)).toThrow(message)
  })

  test('signs a Mac app ad hoc only when there is no certificate', () => {
    const options = { output: 'dist', runtime: { version: '41.1.0' }, fast: false }
    expect(builderConfig(options, { CSC_LINK: '' }).mac.identity).toBe('-')
    expect(builderConfig(options, { CSC_LINK: 'certificate.p12' }).mac).not.toHaveProperty('identity')
  })
})

describe('the third-party notices', () => {
  function project(bundled) {
    const root = scratchFolder()
    const files = {
      'package.json': { devDependencies: { bundled: '1', tool: '1' } },
      'src/a.ts': "import { a } from 'bundled/part'",
      'adapters/b.ts': '',
      'node_modules/bundled/package.json': {
        name: 'bundled',
        version: '1.0.0',
        dependencies: { inner: '2' },
        ...bundled,
      },
      'node_modules/bundled/node_modules/inner/package.json': { name: 'inner', version: '2.0.0', license: 'ISC' },
      'node_modules/bundled/node_modules/inner/Licence.md': 'The terms of inner.',
      'node_modules/tool/package.json': { name: 'tool', version: '1.0.0', license: 'MIT' },
    }
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true })
      writeFileSync(join(root, name), typeof content === 'string' ? content : JSON.stringify(content))
    }
    return root
  }

  test('cover what the sources import and what that depends on, and no tool', () => {
    const notices = thirdPartyNotices(project({ license: 'MIT' }))
    expect(notices.match(/^\w+ \d.*/gm)).toEqual(['bundled 1.0.0 (MIT)', 'inner 2.0.0 (ISC)'])
    expect(notices).toContain('The terms of inner.')
  })

  test('stop the build at a package with no licence', () => {
    expect(() => thirdPartyNotices(project({}))).toThrow('bundled states no licence')
  })
})
