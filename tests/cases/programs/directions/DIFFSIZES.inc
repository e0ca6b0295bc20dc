/* #define NBDirsMax 7 */
#define NBDirsMax 3 // with room to spare
