import './settings.css'
import { Tabs } from '@base-ui/react/tabs'
import { useAtomValue, useSetAtom } from 'jotai'
import { lazy, Suspense } from 'react'
import { appAtom, type SettingsPage, screenAtom } from '../../state/app.ts'
import { HostContext, isUnreachable, useHost } from '../../state/hosts.ts'
import { withTilde } from '../../ui/format.ts'
import { BuilderPage } from '../builder/builder-page.tsx'
import { ImportPage } from '../history/import-page.tsx'
import { HostPicker } from '../hosts/host-picker.tsx'
import { HostsPage } from '../hosts/hosts-page.tsx'
import { HostNotice } from '../hosts/status.tsx'
import { StoragePage } from '../storage/storage-page.tsx'
import { AgentsSection } from './agents-section.tsx'
import { GeneralPage } from './general-page.tsx'
import { PermissionsPage } from './permissions-page.tsx'

const AccountsPage = lazy(async () => ({ default: (await import('../accounts/accounts-page.tsx')).AccountsPage }))

const PAGES = [
  { id: 'general', name: 'General', View: GeneralPage },
  { id: 'agents', name: 'Agents', View: AgentsSection, isPerHost: true },
  { id: 'accounts', name: 'Accounts', View: AccountsPage, isPerHost: true },
  { id: 'hosts', name: 'Hosts', View: HostsPage },
  { id: 'permissions', name: 'Permissions', View: PermissionsPage, isPerHost: true },
  { id: 'builder', name: 'Builder', View: BuilderPage, isPerHost: true },
  { id: 'import', name: 'Import', View: ImportPage, isPerHost: true },
  { id: 'storage', name: 'Storage', View: StoragePage, isPerHost: true },
]

/** A link that names no page comes from an agent that needs setting up. */
export function SettingsScreen({ page = 'agents', ...wanted }: { page?: SettingsPage; host?: string }) {
  const host = useHost(wanted.host)
  const { settingsFile, home } = useAtomValue(appAtom)
  const setScreen = useSetAtom(screenAtom)
  return (
    <div className="page">
      <Tabs.Root
        className="column"
        value={page}
        onValueChange={(page) => setScreen({ name: 'settings', page, host: host?.name })}
      >
        <header>
          <h1>Settings</h1>
          <p className="muted">
            Kept in <code>{withTilde(home, settingsFile)}</code>, which you can also edit yourself.
            {host && ` ${host.name} keeps its own.`}
          </p>
        </header>
        <Tabs.List className="settings-pages" aria-label="Settings" activateOnFocus>
          {PAGES.map(({ id, name }) => (
            <Tabs.Tab key={id} value={id}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {PAGES.map(({ id, View, isPerHost }) => (
          <Tabs.Panel key={id} value={id} className="settings-page" tabIndex={-1}>
            {isPerHost ? (
              <HostContext value={host?.name}>
                <div className="settings-host">
                  <HostPicker
                    host={host?.name}
                    onChange={(name) => setScreen({ name: 'settings', page, host: name })}
                  />
                </div>
                {isUnreachable(host) ? (
                  <HostNotice host={host} />
                ) : (
                  <Suspense key={host?.name}>
                    <View />
                  </Suspense>
                )}
              </HostContext>
            ) : (
              <View />
            )}
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </div>
  )
}
