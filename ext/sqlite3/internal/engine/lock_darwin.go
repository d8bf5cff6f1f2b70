package engine

// F_OFD_SETLK and F_OFD_GETLK, from <sys/fcntl.h>.
const setLock, getLock = 90, 92
