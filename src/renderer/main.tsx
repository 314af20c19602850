import '@fontsource-variable/inter/wght.css'
import '@fontsource-variable/inter/wght-italic.css'
import '@fontsource-variable/jetbrains-mono/wght.css'
import './ui/theme.css'
import './ui/ui.css'
import { createRoot } from 'react-dom/client'
import { App } from './app/app.tsx'
import { restCaretWhenIdle } from './app/caret.ts'
import { preloadPalette } from './app/commands.ts'
import { forgetRemovedSessions } from './app/forget-sessions.ts'
import { loadAddons } from './features/addons/atoms.ts'
import { followOtherWindows } from './features/composer/draft.ts'
import { connect } from './state/connect.ts'

loadAddons()
connect()
forgetRemovedSessions()
followOtherWindows()
restCaretWhenIdle()
preloadPalette()
const root = document.getElementById('root')
if (root) createRoot(root).render(<App />)
