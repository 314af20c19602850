import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { sandboxWarning } from '#main/system/diagnostics/system.ts'
import { scratchFolder } from '../../support/scratch.ts'

test('the sandbox is warned about for root, and where the kernel restricts namespaces', () => {
  const kernelSettings = scratchFolder()
  const machine = { uid: 1000, helper: join(kernelSettings, 'chrome-sandbox'), kernelSettings }
  const setting = join(kernelSettings, 'kernel/apparmor_restrict_unprivileged_userns')
  mkdirSync(join(kernelSettings, 'kernel'))
  writeFileSync(machine.helper, '')
  writeFileSync(setting, '0\n')
  expect(sandboxWarning(machine)).toBeUndefined()
  expect(sandboxWarning({ ...machine, uid: 0 })).toContain('is off')
  writeFileSync(setting, '1\n')
  expect(sandboxWarning(machine)).toMatch(/^kernel\.apparmor_restrict.*chrome-sandbox root’s, with mode 4755/)
})
