@echo off
rem The signalbox command, in the bin folder of the installation. It runs the app's own program as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Signalbox.exe" --disable-warning=ExperimentalWarning "%~dp0..\resources\app.asar\out\main\cli.js" %*
exit /b %errorlevel%
