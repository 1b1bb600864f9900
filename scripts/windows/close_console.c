/* Starts a live recording, and then does to it what Windows does when its console closes: runs its
 * handlers on a new thread, and ends the process as soon as they return.
 *
 * Meanwhile it runs each further argument as a command line, and prints its exit status. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

static PROCESS_INFORMATION start(char *command, HANDLE input) {
    STARTUPINFOA startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = input};
    startup.hStdOutput = startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
    PROCESS_INFORMATION process;
    if (!CreateProcessA(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &process)) ExitProcess(9);
    return process;
}

int main(int count, char **arguments) {
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    HANDLE reading, writing;
    DWORD written, status;
    if (count < 2 || !CreatePipe(&reading, &writing, &inherited, 0)) return 9;
    PROCESS_INFORMATION recorder = start(arguments[1], reading);
    const char *line = "{\"at\": 1, \"do\": \"mark\", \"label\": \"last words\"}\n";
    WriteFile(writing, line, (DWORD)strlen(line), &written, NULL);
    while (GetFileAttributesA("live.aggro") == INVALID_FILE_ATTRIBUTES) {
        if (WaitForSingleObject(recorder.hProcess, 50) == WAIT_OBJECT_0) return 9;
    }
    Sleep(1000);

    for (int index = 2; index < count; index++) {
        PROCESS_INFORMATION other = start(arguments[index], NULL);
        WaitForSingleObject(other.hProcess, INFINITE);
        GetExitCodeProcess(other.hProcess, &status);
        printf("%lu", status);
    }

    void *handlers = (void *)GetProcAddress(GetModuleHandleA("kernelbase.dll"), "CtrlRoutine");
    HANDLE thread = CreateRemoteThread(recorder.hProcess, NULL, 0, (LPTHREAD_START_ROUTINE)handlers,
                                       (void *)CTRL_CLOSE_EVENT, 0, NULL);
    if (!handlers || !thread) return 9;
    WaitForSingleObject(thread, 5000);
    TerminateProcess(recorder.hProcess, 1);
    return 0;
}
