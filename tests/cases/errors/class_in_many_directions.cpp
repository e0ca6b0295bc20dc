// adjoin: -tangent -nbdirsmax 4 -head 'area(area)/(box)'
// says: 'boxd' would hold many directions for each real in a class
struct Box {
    double width, height;
};

double area(const Box &box) // error: which no type of the program does
{
    return box.width * box.height;
}
