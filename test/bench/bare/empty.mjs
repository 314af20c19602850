// The least that an Electron app can be.
import { openWindow } from './open-window.mjs'

openWindow('empty.html')
