; Puts the signalbox command on the user's PATH, and takes it off again.
!include WinMessages.nsh

!macro changeUserPath action
  nsExec::ExecToLog '"$SYSDIR\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -ExecutionPolicy Bypass -File "$INSTDIR\resources\user-path.ps1" ${action}'
  Pop $0
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=5000
!macroend

!macro customInstall
  !insertmacro changeUserPath add
!macroend

!macro customUnInstall
  !insertmacro changeUserPath remove
!macroend
