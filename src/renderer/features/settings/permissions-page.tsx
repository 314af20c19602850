import { RulesSection } from '../rules/rules-section.tsx'
import { SandboxSetting } from '../sandbox/choice.tsx'

export function PermissionsPage() {
  return (
    <>
      <SandboxSetting />
      <RulesSection />
    </>
  )
}
