@echo off
rem The signalbox command, in the bin folder of the installation. It runs the app's own program as Node.
setlocal
rem A fuse deletes these two from the app's environment, and agents need them.
set "SIGNALBOX_NODE_OPTIONS=%NODE_OPTIONS%"
set "SIGNALBOX_NODE_EXTRA_CA_CERTS=%NODE_EXTRA_CA_CERTS%"
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Signalbox.exe" --disable-warning=ExperimentalWarning "%~dp0..\resources\app.asar\out\main\cli.js" %*
exit /b %errorlevel%
