struct ms3 {
    char a;
    short b;
    int c;
    char d;
};
