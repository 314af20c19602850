/** Chromium's switches are passed on. Any other unknown option is a mistake, and is reported as one. */
export const CHROMIUM_SWITCH = new RegExp(
  '^--(?:(?:remote|disable|enable|no|ozone|force|use|proxy|log|trace|ignore|auto|host|gtk)-[\\w-]+' +
    '|inspect(?:-brk)?|lang|js-flags|v|vmodule|headless|in-process-gpu|password-store|user-data-dir|class)(?:=|$)',
)
