; Installs tdsim for one user, without administrator rights. build.py gives the ${DEFINES}.
Target amd64-unicode
SetCompressor ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

Name "tdsim"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\tdsim"
BrandingText "tdsim ${VERSION}"

; The only folder of the installation that is ever deleted whole.
!define PYTHON "$INSTDIR\tdsim-python"
!define START '-I "${PYTHON}\start.py"'
!define ICON "${PYTHON}\tdsim.ico"
!define CLASSES "Software\Classes"
!define FILE_TYPE "tdsim.File"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\tdsim"
InstallDirRegKey HKCU "${UNINSTALL}" "InstallLocation"

!define MUI_ICON "${SOURCE}/tdsim-python/tdsim.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "tdsim shows how Monte-Carlo and temporal-difference learning work.\
  $\r$\n$\r$\nIt will be installed for you alone, in$\r$\n$INSTDIR\
  $\r$\n$\r$\nIt needs no administrator rights and no network."
!define MUI_FINISHPAGE_TEXT "tdsim is in the Start menu, and a double click opens a .tdsim file."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Open tdsim"
!define MUI_FINISHPAGE_RUN_FUNCTION Open
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Windows cannot delete a running program's files, and would leave half an installation.
!macro RequireClosed
  ${DoWhile} ${FileExists} "${PYTHON}\${PYTHON_DLL}"
    ClearErrors
    FileOpen $0 "${PYTHON}\${PYTHON_DLL}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
        "tdsim is open. Close it, then choose Retry." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"  ; SHCNE_ASSOCCHANGED
!macroend

Function .onInit
  ${IfNot} ${AtLeastBuild} 17763  ; Qt's oldest
    MessageBox MB_ICONSTOP "tdsim needs Windows 10, version 1809, or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Function Open
  Exec '"${PYTHON}\pythonw.exe" ${START}'
FunctionEnd

Section
  !insertmacro RequireClosed
  RMDir /r "${PYTHON}"  ; an earlier version's files
  SetOutPath "${PYTHON}"
  File /r "${SOURCE}/tdsim-python/*"
  SetOutPath "$INSTDIR"
  File "${SOURCE}/LICENCES.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  FileOpen $0 "$INSTDIR\tdsim.cmd" w
  FileWrite $0 '@"%~dp0tdsim-python\python.exe" -I "%~dp0tdsim-python\start.py" %*$\r$\n'
  FileClose $0

  SetOutPath "$DOCUMENTS"  ; the shortcut's working folder, where Open and Save begin
  CreateShortcut "$SMPROGRAMS\tdsim.lnk" "${PYTHON}\pythonw.exe" '${START}' "${ICON}" 0 \
    SW_SHOWNORMAL "" "See Monte-Carlo and temporal-difference learning"

  WriteRegStr HKCU "${CLASSES}\.tdsim" "" "${FILE_TYPE}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}" "" "tdsim file"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\Application" "ApplicationName" "tdsim"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\DefaultIcon" "" "${ICON}"
  WriteRegStr HKCU "${CLASSES}\${FILE_TYPE}\shell\open\command" "" \
    '"${PYTHON}\pythonw.exe" ${START} "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${UNINSTALL}" "DisplayName" "tdsim"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${UNINSTALL}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL}" "EstimatedSize" ${KILOBYTES}
  WriteRegDWORD HKCU "${UNINSTALL}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL}" "NoRepair" 1
SectionEnd

Section Uninstall
  !insertmacro RequireClosed
  RMDir /r "${PYTHON}"
  Delete "$INSTDIR\LICENCES.txt"
  Delete "$INSTDIR\tdsim.cmd"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\tdsim.lnk"

  ; Compiled code goes. The autosaved scene beside it is the user's work, and stays.
  RMDir /r "$LOCALAPPDATA\tdsim\tdsim\Cache"
  RMDir "$LOCALAPPDATA\tdsim\tdsim"
  RMDir "$LOCALAPPDATA\tdsim"

  ReadRegStr $0 HKCU "${CLASSES}\.tdsim" ""
  ${If} $0 == "${FILE_TYPE}"
    DeleteRegKey HKCU "${CLASSES}\.tdsim"
  ${EndIf}
  DeleteRegKey HKCU "${CLASSES}\${FILE_TYPE}"
  DeleteRegKey HKCU "${UNINSTALL}"
  !insertmacro RefreshFileTypes
SectionEnd
