import { expect } from '@playwright/test'

/** More stops than any screen has. */
const MAX_PRESSES = 80

/** Works the window with key presses alone. */
export function keyboardOf({ page }) {
  const press = (keys) => page.keyboard.press(keys)

  async function reach(target, key = 'Tab') {
    await expect(target).toBeEnabled()
    const element = await target.elementHandle()
    for (let presses = 0; presses < MAX_PRESSES; presses++) {
      if (await element.evaluate((each) => each === document.activeElement)) return
      await press(key)
    }
    await expect(target).toBeFocused()
  }

  async function activate(target, key = 'Enter') {
    await reach(target)
    await press(key)
  }

  return {
    press,
    reach,
    activate,
    type: (text) => page.keyboard.insertText(text),

    async choose(picker, choice) {
      await activate(page.getByRole('button', { name: new RegExp(`^${picker}:`) }))
      await reach(page.getByRole('menuitemradio', { name: new RegExp(`^${choice}`) }), 'ArrowDown')
      await press('Enter')
      await expect(page.getByRole('menu')).toBeHidden()
      await expect(page.getByRole('button', { name: new RegExp(`^${picker}: ${choice}(,|$)`) })).toBeVisible()
    },

    async palette(text) {
      await press('Control+k')
      await expect(page.getByRole('combobox')).toBeFocused()
      await page.keyboard.insertText(text)
      await expect(page.getByRole('option', { selected: true })).toContainText(text)
      await press('Enter')
    },
  }
}
